# Rules that make a film from shots: see pegbar-film(7). Set SHOTS, then include this.
#
# These rules only write down what each shot is; steps.mk, run in OUT/film-work, does the rest. So no
# path is ever read as make's syntax or the shell's, and a shot is stale only when its text changes.

PEGBAR ?= pegbar
OUT ?= out
FILM ?= film.mp4
SIZE ?= 640x360
CHUNK ?= 24
BAKE ?= animate | ik | simulate
DRAW ?= trace
RUN ?= make
TRIES ?= 3

unexport OUT
MAKEOVERRIDES =
export FILM_OUT = $(if $(filter file,$(origin OUT)),$(OUT),$(value OUT))
export FILM_PROGRAMS := $(shell $(PEGBAR) --path)
export FILM_STEP := $(shell $(PEGBAR) --share)/make/step
export FILM_SHOTS = $(SHOTS)
export FILM_NAME = $(FILM)
export FILM_RUN = $(RUN)
export FILM_RUN_OPTIONS = $(RUN_OPTIONS)
export FILM_TRIES = $(TRIES)
export FILM_JOIN = $(if $(FINISH),$(FINISH) | )movie --fps $$FILM_RATE $(MOVIE_OPTIONS)

$(if $(FILM_PROGRAMS),,$(error cannot run $(PEGBAR); install it, or give its path as PEGBAR))
$(if $(SHOTS),,$(error set SHOTS before including film.mk))

.PHONY: film $(SHOTS:%=%.shot)

film: $(SHOTS:%=%.shot)
	@MAKE='$(MAKE)' bash "$$FILM_STEP" film

$(sort $(SHOTS:%=%.shot)): %.shot:
	@bash "$$FILM_STEP" describe $*

%.shot: export SHOT_SCENE = $(or $($*.scene),sceneconv $*.scene)
%.shot: export SHOT_BAKE = $(or $($*.bake),$(BAKE))
%.shot: export SHOT_CHUNK = $(or $($*.chunk),$(CHUNK))
%.shot: export SHOT_DRAW = $(or $($*.draw),$(DRAW)) -s $(SIZE)
%.shot: export SHOT_FINISH = $($*.finish)
