/* Stands in for libFuzzer: runs a target on each file that is named, and prints its verdict. */
#include <stdio.h>
#include <stdlib.h>

#include "target.h"

int
main(int argc, char **argv)
{
	struct error err = {0};

	for (int i = 1; i < argc && !error_failed(&err); i++) {
		struct buffer bytes = {0};
		struct input input;

		if (input_open(&input, argv[i], &err) &&
		    input_read_all(&input, &bytes, SIZE_MAX, &err)) {
			const struct error verdict =
				target_try((const uint8_t *)buffer_text(&bytes), bytes.length);

			printf("%s\t%s\n", argv[i],
			       error_failed(&verdict) ? verdict.message : "read");
			fflush(stdout);
		}
		input_close(&input);
		buffer_free(&bytes);
	}
	if (error_failed(&err))
		fprintf(stderr, "%s\n", err.message);
	return error_failed(&err) ? EXIT_FAILURE : EXIT_SUCCESS;
}
