/*
 * FCL's OBBRSS tree on two copies of the triangles in an OBJ file. Reads "x y z qw qx qy qz" for
 * the second copy on each line, asks first, all or distance, and prints the sum of the answers.
 */
#include <fcl/narrowphase/collision.h>
#include <fcl/narrowphase/distance.h>
#include <fstream>
#include <iostream>
#include <string>

namespace
{

using model = fcl::BVHModel<fcl::OBBRSSd>;

void
load(model &mesh, const char *path)
{
	std::ifstream file(path);
	std::vector<fcl::Vector3d> vertices;
	std::vector<fcl::Triangle> faces;
	std::string kind;

	for (fcl::Vector3d v; file >> kind >> v.x() >> v.y() >> v.z();)
		if (kind == "v")
			vertices.push_back(v);
		else
			faces.emplace_back(size_t(v.x()) - 1, size_t(v.y()) - 1, size_t(v.z()) - 1);
	mesh.beginModel();
	mesh.addSubModel(vertices, faces);
	mesh.endModel();
}

double
answer(const model &mesh, const fcl::Transform3d &pose, const std::string &query)
{
	const fcl::Transform3d still = fcl::Transform3d::Identity();
	const fcl::CollisionRequestd request(query == "all" ? SIZE_MAX : 1);
	fcl::CollisionResultd touches;
	fcl::DistanceResultd gap;

	if (query == "distance")
		return std::max(0.0, fcl::distance(&mesh, still, &mesh, pose,
		                                   fcl::DistanceRequestd(), gap));
	return double(fcl::collide(&mesh, still, &mesh, pose, request, touches));
}

} // namespace

int
main(int argc, char **argv)
try {
	model mesh;
	fcl::Vector3d at;
	fcl::Quaterniond turn;
	double sum = 0;

	if (argc != 3) {
		std::cerr << "usage: fcl MESH.obj first|all|distance <poses\n";
		return 2;
	}
	std::ios::sync_with_stdio(false);
	load(mesh, argv[1]);
	while (std::cin >> at.x() >> at.y() >> at.z() >> turn.w() >> turn.x() >> turn.y() >>
	       turn.z())
		sum += answer(mesh, Eigen::Translation3d(at) * turn.normalized(), argv[2]);
	std::cout << std::fixed << sum << '\n';
} catch (const std::exception &fault) {
	std::cerr << fault.what() << '\n';
	return 1;
}
