# The work of film.mk, run in a folder of its own beside the film, where every name is a plain word.

FRAMES = $(patsubst %.scene,%.frames,$(wildcard $(1)/[0-9]*.scene))

.PHONY: bakes chunks
.SECONDEXPANSION:

bakes: $(FILM_SHOTS:%=%/baked)
chunks: $(foreach shot,$(FILM_SHOTS),$(call FRAMES,$(shot)))

%/baked: %/scene %/bake
	@bash step bake $*

# Frames are removed when they go stale, so it is enough that they are there.
%.frames:
	@bash step draw $*.scene

$(sort $(FILM_SHOTS:%=%/finished)): %/finished: %/finish %/baked $$(call FRAMES,$$*)
	@bash step finish $*

../$(FILM_NAME): join $(FILM_SHOTS:%=%/finished)
	@bash step join
