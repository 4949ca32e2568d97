# A course whose banks, in banks/, were drawn by commit 157a99a. Any edit here would orphan them.
seed: 1
hidden_seed: 27182818284590452
cases_per_task: {public: 3, hidden: 3}
assignments:
  - {id: words, tasks: [{id: lengths, points: 10}]}
  - {id: big, tasks: [{id: power, points: 10}]}
