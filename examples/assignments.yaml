title: Five learners
seed: 1 # draws the public cases
hidden_seed: 2273201295078562071 # published with this folder: choose your own before you teach from it
near_miss_share: 0.5 # the least that one small slip leaves of a task
assignments:
  - id: knn
    title: Nearest neighbours
    tasks:
      - {id: distances, points: 10}
      - {id: classify, points: 10, uses: [distances]}
  - id: linear
    title: The perceptron and linear regression
    tasks:
      - {id: perceptron_fit, target: Perceptron.fit, points: 10}
      - {id: perceptron_predict, target: Perceptron.predict, points: 5, needs: [perceptron_fit]}
      - {id: gradient, points: 10}
      - {id: regression_fit, target: LinearRegression.fit, points: 10, uses: [gradient]}
      - {id: regression_predict, target: LinearRegression.predict, points: 5, needs: [regression_fit]}
  - id: network
    title: Backpropagation
    given: [initial_params]
    tasks:
      - {id: softmax, points: 10}
      - {id: forward, points: 10, uses: [softmax]}
      - {id: loss, points: 10, uses: [softmax, forward]}
      - {id: gradients, points: 20, uses: [softmax, forward]}
  - id: concepts
    title: Learning a logical concept
    given: [literals]
    tasks:
      - {id: covered, points: 10}
      - {id: best_literal, points: 10, uses: [covered]}
      - {id: learn, points: 20, uses: [covered, best_literal]}
  - id: penguins
    title: Penguins
    allowed_imports: [numpy, pandas, sklearn, matplotlib, seaborn]
    files: [penguins.csv]
    tasks:
      - {id: mean_mass, points: 5, hidden: [value]}
      - {id: long_billed, points: 5, hidden: [value]}
      - {id: bill_plot, points: 5, manual: true}
      - {id: standardise, points: 10}
      - {id: predict_species, points: 10, uses: [standardise]}
      - {id: why_scale, points: 5, manual: true}
