title: Toy course
seed: 1
hidden_seed: 8675309123456789
cases_per_task: {public: 12, hidden: 12}
forbidden_imports: [sklearn]
limits: {call_seconds: 0.5, task_seconds: 5, memory_mb: 200, scratch_mb: 4, threads: 8}
assignments:
  - id: stats
    title: Statistics
    tasks:
      - {id: total, points: 10}
      - {id: mean, points: 10, uses: [total]}
      - {id: largest, points: 10}
      - {id: fit, points: 10, target: Centre.fit, uses: [mean]}
      - {id: shift, points: 10, target: Centre.shift, needs: [fit]}
