local PYRAMID = [[
v -1 0 -1
v 1 0 -1
v 1 0 1
v -1 0 1
v 0 2 0
f 2 1 5
f 3 2 5
f 4 3 5
f 1 4 5
]]

require("agreement").test("model", "pyramid.obj", PYRAMID)
