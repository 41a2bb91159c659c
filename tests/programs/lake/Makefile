build/engine: engine.c
	mkdir -p build
	$(CC) -O2 engine.c -o $@ -lEGL -lOpenGL
