/*
 * Bullet on a metre of cloth, 64 vertices a side, that starts level and hangs from two corners for
 * five seconds. It has no bending, air or collisions. Prints where each vertex ends.
 *
 * usage: bullet_cloth ITERATIONS SUBSTEPS
 */
#include <BulletSoftBody/btSoftBodyHelpers.h>
#include <iostream>
#include <memory>
#include <string>

int
main(int argc, char **argv)
{
	if (argc != 3)
		return 2;
	const int side = 64, first_two_corners = 3, steps_a_second = 60 * std::stoi(argv[2]);
	btSoftBodyWorldInfo world;

	world.m_gravity = {0, -9.81F, 0};
	const std::unique_ptr<btSoftBody> cloth(
		btSoftBodyHelpers::CreatePatch(world, {0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1},
	                                       side, side, first_two_corners, true));

	cloth->m_cfg.collisions = 0;
	cloth->m_cfg.piterations = std::stoi(argv[1]);
	btSoftBodyHelpers::ReoptimizeLinkOrder(cloth.get());
	for (int step = 0; step < 5 * steps_a_second; step++) {
		cloth->predictMotion(1 / btScalar(steps_a_second));
		cloth->solveConstraints();
	}
	for (int i = 0; i < side * side; i++) {
		const btVector3 &place = cloth->m_nodes[i].m_x;

		std::cout << place.x() << ' ' << place.y() << ' ' << place.z() << '\n';
	}
	return 0;
}
