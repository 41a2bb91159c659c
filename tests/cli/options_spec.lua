local support = require "tests.cli.support"

local function options_in(text, found)
  for option in text:gmatch "%-%-%l[%l-]*" do
    found[option] = true
  end
  return found
end

describe("the command line", function()
  it("has the commands and the options of its page, and no others", function()
    local folder <close> = support.folder()
    local file <close> = assert(io.open(support.root .. "/docs/command-line.md"))
    local page, help = file:read "a", folder:expect("$FG --help", 0)
    local offered = options_in(help, {})
    for command in help:match("Commands:(.-)Exit status"):gmatch "\n   (%l+)" do
      assert.matches("`" .. command .. "[ `]", page)
      options_in(folder:expect("$FG " .. command .. " --help", 0), offered)
    end
    assert.same(options_in(page, {}), offered)
  end)

  it("suggests a scene, though a program has the mistyped name", function()
    local folder <close> = support.folder { ["bin/lost"] = "" }
    for _, command in ipairs { "profile lost", "sweep lost a=1", "view lost" } do
      folder:expect("PATH=$PWD/bin:$PATH $FG " .. command, 2, 'did you mean "list"?')
    end
  end)

  it("lets no budget replace another", function()
    local folder <close> = support.folder()
    local twice = " --budget list=1ns --budget list:gpu:median=9s"
    folder:expect("$FG fit list items=1..2" .. twice, 2, "list has two limits on its gpu median")
    folder:expect("$FG view list" .. twice, 2, "two limits")
  end)

  it("gives no success for a list that was lost or cut short", function()
    local folder <close> = support.with_test 'fg.test("t", print)'
    for _, command in ipairs { "scenes", "counters", "completion bash" } do
      folder:expect("$FG " .. command .. " >/dev/full", 2, "cannot write the output")
    end
    folder:write("b_test.lua", [[os.execute 'kill -TERM "$(cat pid)"; sleep 9']])
    folder:expect([[sh -c 'echo $$ >pid; exec "$FG" test --list']], 3, "interrupted by")
  end)
end)
