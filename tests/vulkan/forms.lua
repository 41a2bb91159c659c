-- The ways in which labelled.c can record and submit its work, with every section timed.

return {
  "one-pass",
  "passes",
  "dispatches",
  "mixed",
  "dynamic",
  "suspended",
  "secondary",
  "dynamic-secondary",
  "threads",
  "reused",
  "twice",
  "across",
  "queue-labels",
  "multiview",
  "dynamic-multiview",
}
