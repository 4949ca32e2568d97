# The banks of words and big are of format 1 (commit 157a99a), that of spread of format 2 (cf2455c).
# Any edit here would orphan them.
seed: 1
hidden_seed: 27182818284590452
cases_per_task: {public: 3, hidden: 3}
assignments:
  - {id: words, tasks: [{id: lengths, points: 10}]}
  - {id: big, tasks: [{id: power, points: 10}]}
  - {id: spread, tasks: [{id: spread, points: 10}]}
