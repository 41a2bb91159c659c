-- Follows docs/tutorial.md, with the page's own commands.

local blocks = require "tests.cli.docs.blocks"
local recipe_scripts = require "tests.cli.docs.recipe_scripts"
local support = require "tests.cli.support"

local PAGE, TEST = "docs/tutorial.md", "perf/starter_test.lua"

--- The text of the page's block that starts so.
local function block(start)
  for _, found in ipairs(blocks) do
    if found.page == PAGE and found.text:sub(1, #start) == start then
      return found.text
    end
  end
  error(("no block of %s starts with %q"):format(PAGE, start))
end

-- The comparisons are made smaller, and a busy machine may not cost them their timer.
local SHELL = [[
framegate() {
  if [ "$1" = test ]; then set -- "$@" --frames 4 --warmup 1 --timer serial; fi
  LP_NUM_THREADS=0 "$FG" "$@"
}
set -e
]]

local REPOSITORY = [[
git init -q -b main
git config user.name test
git config user.email test@example.org
git config commit.gpgsign false
]]

describe("the tutorial", function()
  it("leads to a check that fails a slower shader, until a commit accepts it", function()
    local folder <close> = support.folder()
    local function follow(script, ...)
      return folder:expect(SHELL .. script, ...)
    end
    follow(REPOSITORY, 0)
    follow(block "framegate init", 0, "PASS  " .. TEST .. ":28  the ripples fit their budget")
    follow(block "git add perf", 0)

    local edited, edits = folder:read(TEST):gsub("  void main%(%)[^\n]*\n", block "  void main()")
    assert.equal(1, edits)
    folder:write(TEST, edited)
    follow(
      block "framegate test perf --against",
      1,
      "the regression is in paint",
      "differs in fragment"
    )
    assert.matches("regressed", folder:read "report.html")

    folder:write(".github/workflows/framegate.yml", block "# .github")
    follow(block "git add .github", 0)
    local job = "git update-ref refs/remotes/origin/main main\n"
      .. "export GITHUB_BASE_REF=main GITHUB_STEP_SUMMARY=summary.md\n"
      .. recipe_scripts(PAGE, ".github/workflows/framegate.yml")[1]
    follow(job, 1)
    assert.matches("regressed", folder:read "summary.md")

    follow(block "git commit --allow-empty", 0, "accepted by commit")
  end)
end)
