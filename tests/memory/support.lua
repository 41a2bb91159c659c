-- A scratch folder with a copy of the fixture /proc, and the fake NVML.

local cli = require "tests.cli.support"

local support = {}

local fake = os.getenv "FAKE_NVML_FOLDER" or cli.root .. "/build/tests/memory"
support.FG = ("FRAMEGATE_PROC=proc LD_LIBRARY_PATH=%s:$LD_LIBRARY_PATH $FG"):format(cli.quote(fake))
support.NO_NVML = "init 9"

--- `nvml` is the fake's settings; see fake_nvml.c.
function support.folder(nvml)
  local folder = cli.folder { nvml = nvml }
  folder:expect(("cp -r %s/tests/memory/proc ."):format(cli.quote(cli.root)), 0)
  return folder
end

--- Makes llvmpipe pass for a GPU. With a fixture's PID, that fixture is the process itself.
function support.as(renderer, pid)
  local link = pid and ("rm -rf proc/self; cp -r proc/%d proc/self; "):format(pid) or ""
  return ("%s%s force_gl_renderer=%s %s"):format(
    link,
    cli.LLVMPIPE,
    cli.quote(renderer),
    support.FG
  )
end

return support
