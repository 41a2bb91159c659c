-- The store's tables. The `json` columns hold the results, and the rest is an index of them.

local schema = {}

-- What every SQLite file starts with.
schema.MAGIC = "SQLite format 3\0"
-- "FGat", in the file's header.
schema.APPLICATION_ID = 0x46476174
schema.VERSION = 1

-- A test's JSON has a table of its own, so that no search has to step over samples.
schema.TABLES = [[
CREATE TABLE recordings (id INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE invocations (
  id INTEGER PRIMARY KEY, uid TEXT UNIQUE, started TEXT, commit_id TEXT, subject TEXT,
  dirty INTEGER, device TEXT, driver TEXT, json TEXT NOT NULL);
CREATE TABLE tests (
  id INTEGER PRIMARY KEY, invocation INTEGER NOT NULL REFERENCES invocations,
  file TEXT, name TEXT, status TEXT);
CREATE INDEX tests_by_invocation ON tests (invocation);
CREATE TABLE test_documents (test INTEGER PRIMARY KEY REFERENCES tests, json TEXT NOT NULL);
CREATE TABLE runs (
  id INTEGER PRIMARY KEY, test INTEGER NOT NULL REFERENCES tests, number INTEGER, name TEXT,
  scene TEXT, params TEXT, width INTEGER, height INTEGER, timer TEXT, frames INTEGER);
CREATE TABLE sections (
  id INTEGER PRIMARY KEY, run INTEGER NOT NULL REFERENCES runs, number INTEGER, path TEXT);
CREATE INDEX sections_by_path ON sections (path);
CREATE TABLE summaries (
  section INTEGER NOT NULL REFERENCES sections, metric TEXT NOT NULL, unit TEXT,
  min REAL, median REAL, mean REAL, p95 REAL, max REAL,
  PRIMARY KEY (section, metric)) WITHOUT ROWID;
CREATE TABLE records (test INTEGER NOT NULL REFERENCES tests, name TEXT, value REAL, unit TEXT);
CREATE VIEW measurements AS SELECT
  i.id AS invocation, i.started, i.commit_id, i.subject, i.dirty, i.device, i.driver,
  t.id AS test_id, t.file, t.name AS test, t.status,
  r.number AS run_number, r.name AS run, r.scene, r.params, r.width, r.height, r.timer, r.frames,
  s.number AS section_number, s.path AS section,
  m.metric, m.unit, m.min, m.median, m.mean, m.p95, m.max
FROM sections s JOIN summaries m ON m.section = s.id JOIN runs r ON r.id = s.run
  JOIN tests t ON t.id = r.test JOIN invocations i ON i.id = t.invocation;
]]

-- For the runs that were not on their invocation's device, but on that of the other API. A store gets
-- the table with the first such run.
schema.RUN_DEVICES = [[CREATE TABLE IF NOT EXISTS run_devices (
  run INTEGER PRIMARY KEY REFERENCES runs, device TEXT, driver TEXT)]]

-- The statistics that have a column in `summaries`.
schema.STATISTICS = { "min", "median", "mean", "p95", "max" }

return schema
