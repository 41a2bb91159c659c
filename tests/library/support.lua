local cli = require "tests.cli.support"

local support = {}

support.build = cli.build
support.programs = support.build .. "/tests/library"
support.engine = support.programs .. "/engine"

--- A scratch folder with one test, in whose body ENGINE and PROGRAMS are paths.
function support.with_body(body)
  local names = ("local ENGINE, PROGRAMS = %q, %q\n"):format(support.engine, support.programs)
  return cli.with_test(names .. 'fg.test("it", function()\n' .. body .. "\nend)")
end

return support
