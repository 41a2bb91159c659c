void mainImage(out vec4 color, vec2 at) { color = texture(iChannel0, at / iResolution.xy) + iTime; }
