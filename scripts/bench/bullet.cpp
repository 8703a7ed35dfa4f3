/*
 * Bullet on unit boxes of a kilogram, with friction 0.5 and no sleeping, at 60 frames a second.
 * Reads a centre on each line, and prints where each ends.
 *
 * usage: bullet FRAMES ITERATIONS SUBSTEPS
 */
#include <btBulletDynamicsCommon.h>
#include <deque>
#include <iostream>
#include <string>

namespace
{

/* Bullet multiplies the frictions of a pair. */
btRigidBody::btRigidBodyConstructionInfo
describe(btBoxShape &shape, btScalar mass, const btVector3 &centre)
{
	btVector3 inertia;

	shape.calculateLocalInertia(mass, inertia);
	btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, &shape, inertia);

	info.m_startWorldTransform.setOrigin(centre);
	info.m_friction = btSqrt(0.5F);
	return info;
}

} /* namespace */

int
main(int argc, char **argv)
{
	if (argc != 4)
		return 2;
	const int substeps = std::stoi(argv[3]);

	/* A static plane gains only one contact point a step, so the ground is a box. */
	btBoxShape cube({0.5F, 0.5F, 0.5F}), slab({100, 1, 100});
	std::deque<btRigidBody> bodies;
	btDefaultCollisionConstructionInfo pools;

	pools.m_defaultMaxPersistentManifoldPoolSize =
		pools.m_defaultMaxCollisionAlgorithmPoolSize = 1 << 14;
	btDefaultCollisionConfiguration configuration(pools);
	btCollisionDispatcher dispatcher(&configuration);
	btDbvtBroadphase broadphase;
	btSequentialImpulseConstraintSolver solver;
	btDiscreteDynamicsWorld world(&dispatcher, &broadphase, &solver, &configuration);

	world.setGravity({0, -9.81F, 0});
	world.getSolverInfo().m_numIterations = std::stoi(argv[2]);
	world.addRigidBody(&bodies.emplace_back(describe(slab, 0, {0, -1, 0})));
	for (btScalar x, y, z; std::cin >> x >> y >> z;) {
		bodies.emplace_back(describe(cube, 1, {x, y, z}))
			.setActivationState(DISABLE_DEACTIVATION);
		world.addRigidBody(&bodies.back());
	}
	for (int step = std::stoi(argv[1]) * substeps; step > 0; step--)
		world.stepSimulation(1.0F / 60 / (btScalar)substeps, 0);
	for (auto body = bodies.begin() + 1; body != bodies.end(); ++body) {
		const btVector3 &centre = body->getCenterOfMassPosition();

		std::cout << centre.x() << ' ' << centre.y() << ' ' << centre.z() << '\n';
	}
}
