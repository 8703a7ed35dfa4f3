# Prints a tower of toy blocks: a wall that narrows to one.
BEGIN {
	split("#d9482f #f2b632 #3d7fd0 #f2efe6 #3fa66a", colors)
	for (i = 1; i <= 5; i++)
		print "material paint" i " color=" colors[i] " roughness=0.4"
	for (row = 0; row < 8; row++)
		for (i = 0; i < (wide = row < 4 ? 4 - row % 2 : row < 6 ? 7 - row : 1); i++) {
			printf "box block%d size=0.09 pos=%g,%g,%g rot=0,-50,0 material=paint%d\n", ++count,
				(along = 0.1 * (i - (wide - 1) / 2)) * 0.766, 0.043 + 0.09 * row, along * -0.643, count * 2 % 5 + 1
			print "body block" count " mass=0.12 bounce=0.25"
		}
}
