/*
 * Orocos KDL on the arm of panda.scene, in the quickest set-up that was found: 30 rounds of
 * Levenberg-Marquardt, started again at random until a solution is within the limits or 5 ms are
 * gone. Reads "x y z qw qx qy qz" on each line, and prints how many poses it missed.
 */
#include <array>
#include <ctime>
#include <iostream>
#include <kdl/chainfksolverpos_recursive.hpp>
#include <kdl/chainiksolverpos_lma.hpp>
#include <random>

namespace
{

/* A link by Craig's convention, and the limits of the joint before it; angles are in degrees. */
struct row {
	double length, twist, offset, min, max;
};

const double plinth = 0.333;
const std::array<row, 7> rows = {{{0, -90, 0, -166, 166},
                                  {0, 90, 0.316, -101, 101},
                                  {0.0825, 90, 0, -166, 166},
                                  {-0.0825, -90, 0.384, -176, -4},
                                  {0, 90, 0, -166, 166},
                                  {0.088, 90, 0, -1, 215},
                                  {0, 0, 0.107, -166, 166}}};

bool
is_legal(const KDL::JntArray &angles)
{
	for (unsigned i = 0; i < rows.size(); i++) {
		const double off = angles(i) * KDL::rad2deg - (rows[i].min + rows[i].max) / 2;

		if (std::abs(std::remainder(off, 360)) > (rows[i].max - rows[i].min) / 2)
			return false;
	}
	return true;
}

bool
solve(KDL::ChainIkSolverPos &solver, KDL::ChainFkSolverPos &forward, const KDL::Frame &target,
      std::mt19937 &random)
{
	const std::clock_t end = std::clock() + CLOCKS_PER_SEC / 200;
	std::uniform_real_distribution<double> share;
	KDL::JntArray start(rows.size()), found(rows.size());
	KDL::Frame reached;

	for (bool is_first = true; std::clock() < end; is_first = false) {
		for (unsigned i = 0; i < rows.size(); i++)
			start(i) = KDL::deg2rad *
			           (rows[i].min +
			            (rows[i].max - rows[i].min) * (is_first ? 0.5 : share(random)));
		solver.CartToJnt(start, target, found);
		forward.JntToCart(found, reached);
		const KDL::Twist left = KDL::diff(reached, target);

		if (is_legal(found) && left.vel.Norm() <= 1e-5 && left.rot.Norm() <= 1e-5)
			return true;
	}
	return false;
}

} /* namespace */

int
main()
{
	KDL::Chain chain;

	for (const row &link : rows)
		chain.addSegment(KDL::Segment(KDL::Joint(KDL::Joint::RotZ),
		                              KDL::Frame::DH_Craig1989(link.length,
		                                                       link.twist * KDL::deg2rad,
		                                                       link.offset, 0)));
	const Eigen::Matrix<double, 6, 1> weights =
		(Eigen::Matrix<double, 6, 1>() << 1, 1, 1, 0.1, 0.1, 0.1).finished();
	KDL::ChainIkSolverPos_LMA solver(chain, weights, 1e-6, 30);
	KDL::ChainFkSolverPos_recursive forward(chain);
	std::mt19937 random(1);
	long missed = 0;

	for (double x, y, z, w, i, j, k; std::cin >> x >> y >> z >> w >> i >> j >> k;)
		missed += !solve(solver, forward,
		                 KDL::Frame(KDL::Rotation::Quaternion(i, j, k, w),
		                            KDL::Vector(x, y, z - plinth)),
		                 random);
	std::cout << missed << '\n';
}
