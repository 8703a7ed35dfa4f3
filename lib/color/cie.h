/* The CIE's tables of its standard observers and illuminants. */
#pragma once

#include <stddef.h>

/* In nanometres. */
enum {
	CIE_FIRST = 360,
	CIE_LAST = 830,
	CIE_STEP = 5,
	CIE_COUNT = (CIE_LAST - CIE_FIRST) / CIE_STEP + 1
};

enum observer { OBSERVER_2, OBSERVER_10 };

/* The matching functions x, y and z of each. */
extern const double cie_observers[2][3][CIE_COUNT];

/* Relative power, for those that no formula gives. The names end with NULL. */
extern const char *const cie_illuminant_names[];
extern const double cie_illuminants[][CIE_COUNT];
