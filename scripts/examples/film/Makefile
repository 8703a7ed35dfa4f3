# Lamplight, a film of 35 seconds:  make OUT=DIR SIZE=1280x720 -j2
# pegbar-film(7) describes the rules. The titles need ImageMagick and the DejaVu fonts.

PEGBAR ?= $(firstword $(wildcard ../../../bin/pegbar ../../../../bin/pegbar) pegbar)

SHOTS = title morning washing tower sorry night end

title.scene = ./card Lamplight 96
title.finish = pinscreen --pins 320x180 --preset water
end.scene = ./card 'The End' 72
end.finish = $(title.finish)

tower.scene = awk -f blocks.awk | sceneconv tower.scene -

washing.finish = npr paint --preset impressionist
sorry.draw = trace --format gbuffer
sorry.finish = npr ink --color 0.35

# These are kept as light, so that the grade can bring in their highlights.
morning.draw = trace --format float
tower.draw = $(morning.draw)
night.draw = $(morning.draw)
morning.finish = gamut --to srgb --method filmic --exposure 0.2 --format ppm
tower.finish = $(morning.finish)
night.finish = gamut --to srgb --method filmic --exposure 0.5 --format ppm

include ../../make/film.mk
