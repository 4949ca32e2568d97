title: Plain pytest
seed: 1
hidden_seed: 8675309123456789
limits: {call_seconds: 0.5, task_seconds: 10}
assignments:
  - id: learn
    given: [Split, Net.__init__, EmptyError]
    tasks:
      - {id: mean, points: 10}
      - {id: centre, points: 10, uses: [mean]}
      - {id: best_split, points: 10}
      - {id: shuffle, points: 10}
      - {id: save, points: 10}
      - {id: loss, points: 10, target: Net.loss}
      - {id: gradients, points: 10, target: Net.gradients}
