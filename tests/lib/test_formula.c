/* Formulas against C's own arithmetic, and the noise that they use. */
#include "support.h"

#include <math.h>
#include <string.h>

#include "math/formula.h"
#include "math/noise.h"

static void
evaluate(const char *text, struct formula_inputs inputs, double results[FORMULA_WIDTH])
{
	struct error err = {0};
	struct formula formula;

	if (!formula_parse(&formula, text, &err))
		fail_msg("%s: %s", text, err.message);
	formula_evaluate(&formula, &inputs, results);
	formula_free(&formula);
}

static void
they_agree_with_c(void **state)
{
	const double t = 0.7;
	const struct {
		const char *text;
		double value;
	} cases[] = {
		{"1 + 2*3 - 4/8", 6.5},
		{"10-3-2 + 64/4/2", 13},
		{"-2^2 + 2**3^2 + 2^-1*4", 510},
		{"(1+2) * -(+3) - -1", -8},
		{"-1 % 3 + mod(7.5, 2)", 3.5},
		{"(1<2) + 2*(2<=2) + 4*(1>1) + 8*(1>=1) + 16*(1+1==2)", 27},
		{"SIN(2*Pi*T) * exp(-time)", sin(2 * M_PI * t) * exp(-t)},
		{"cos(t) + tan(t) + asin(t) + 2*acos(t)", cos(t) + tan(t) + asin(t) + 2 * acos(t)},
		{"atan(t) + atan2(1, -1) + log(t) * sqrt(t)",
	         atan(t) + 0.75 * M_PI + log(t) * sqrt(t)},
		{"floor(-t) + 10*ceil(t) + 100*round(t) + abs(-.5e1)", 114},
		{"min(1,2) + max(10,20) + clamp(500,100,300) + pow(2,-1)", 321.5},
		{"mix(2, 6, 0.25) + ease(0.25) + ease(7)", 4.15625},
		{"if(t, 1, 1/0) + if(0, 1/0, 2)", 3},
		{"0.99^frame", pow(0.99, 21)},
		{"\u22122\u00d7\u03c0 \u2212 1", -2 * M_PI - 1},
	};
	double results[FORMULA_WIDTH];

	(void)state;
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		evaluate(cases[i].text, (struct formula_inputs){.time = t, .frame = 21}, results);
		assert_near(results[0], cases[i].value, 1e-12);
	}
}

static void
check_refused(const char *text, const char *words)
{
	struct error err = {0};
	struct formula formula;

	assert_false(formula_parse(&formula, text, &err));
	assert_error(&err, words);
	formula_free(&formula);
}

static void
faults_are_named_and_placed(void **state)
{
	char deep[1000] = {0};

	(void)state;
	check_refused("", "expected a number, a word or \"(\" at the end");
	check_refused("1 + * 2", "at \"* 2\"");
	check_refused("2t", "expected an operator, such as *, at \"t\"");
	check_refused("sin(t", "\")\" at the end");
	check_refused("sin t", "expected \"(\" at \"t\"");
	check_refused("nois(t)", "unknown word \"nois\"; did you mean \"noise\"");
	check_refused("min(1)", "min takes 2 numbers, not 1");
	check_refused("noise(1,2,3)", "noise takes up to 2 numbers, not 3");
	check_refused("1,2,3,4,5", "5 parts");
	check_refused(memset(deep, '(', sizeof deep - 1), "over 64 deep");
	check_refused(memset(deep, '-', sizeof deep - 1), "over 64 deep");
	for (size_t i = 0; i + 1 < sizeof deep; i++)
		deep[i] = "1,"[i % 2];
	check_refused(deep, "over 64 deep");
}

static void
noise_differs_at_each_mention_unless_it_is_numbered(void **state)
{
	const char *text = "noise(t), noise(t), noise(t,7), noise(t,7)";
	double a[FORMULA_WIDTH], b[FORMULA_WIDTH], c[FORMULA_WIDTH];

	(void)state;
	evaluate(text, (struct formula_inputs){0.3, 0, 1, 1}, a);
	evaluate(text, (struct formula_inputs){0.3, 0, 1, 2}, b);
	evaluate(text, (struct formula_inputs){0.3, 0, 2, 2}, c);
	assert_true(a[0] != a[1] && a[0] != b[0]);
	assert_true(a[2] == a[3] && a[2] == b[2] && a[2] != c[2]);
}

/* A jump in value, slope or bend would show in the third difference as 1, step or step squared. */
static void
noise_is_bounded_centred_and_smooth(void **state)
{
	enum { COUNT = 200000 };
	const double step = 0.001;
	double sum = 0, square = 0, last[4] = {0};

	(void)state;
	for (int i = 0; i < COUNT; i++) {
		memmove(last + 1, last, 3 * sizeof *last);
		last[0] = noise_smooth(5, i * step - 100);
		assert_true(fabs(last[0]) <= 1);
		if (i > 2)
			assert_near(last[0] - 3 * last[1] + 3 * last[2] - last[3], 0,
			            200 * pow(step, 3));
		sum += last[0];
		square += last[0] * last[0];
	}
	assert_near(sum / COUNT, 0, 0.15);
	assert_near(sqrt(square / COUNT), 0.5, 0.1);
}

static void
random_numbers_are_even_and_hold_between_whole_numbers(void **state)
{
	int tenths[10] = {0};

	(void)state;
	for (int i = -5000; i < 5000; i++) {
		tenths[(int)(10 * noise_random(3, i))]++;
		assert_true(noise_random(3, i) == noise_random(3, i + 0.99));
	}
	for (int i = 0; i < 10; i++)
		assert_near(tenths[i], 1000, 120);
	assert_true(noise_random(3, -0.0) == noise_random(3, 0));
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(they_agree_with_c),
		cmocka_unit_test(faults_are_named_and_placed),
		cmocka_unit_test(noise_differs_at_each_mention_unless_it_is_numbered),
		cmocka_unit_test(noise_is_bounded_centred_and_smooth),
		cmocka_unit_test(random_numbers_are_even_and_hold_between_whole_numbers),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
