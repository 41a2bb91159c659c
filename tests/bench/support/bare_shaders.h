// What the hand-written baselines draw.
#pragma once

enum { SIDE = 64 };

// The same as in draws.lua.
static const char VERTEX[] = "#version 330\n"
                             "uniform vec2 at;\n"
                             "void main() {\n"
                             "  vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);\n"
                             "  gl_Position = vec4(at + corner / 16.0, 0.0, 1.0);\n"
                             "}\n";
static const char FRAGMENT[] = "#version 330\nout vec4 color; void main() { color = vec4(1.0); }\n";
