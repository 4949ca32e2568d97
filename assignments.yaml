# The course. docs/configuration.md explains every key.
format: 1
title: Introduction to machine learning

seed: 730 # draws the public cases
hidden_seed: 582903417760214839 # draws the hidden ones; `grader init` makes a fresh one
cases_per_task: {public: 30, hidden: 30} # how many are drawn; fewer are kept
hidden_share: 0.5 # of a drawn check's points, the part that its hidden cases hold
near_miss_share: 0.5 # the least share of a task that one small slip leaves

allowed_imports: [numpy] # besides the standard library
forbidden_imports: [sklearn]

limits:
  call_seconds: 4
  task_seconds: 30
  memory_mb: 512
  output_kb: 4
  scratch_mb: 32
  threads: 32

# Deadlines; docs/term.md explains them. Give an assignment a key such as `due: 2027-03-01 23:59`, and set:
# time_zone: America/New_York
# late: {percent_per_day: 10, max_percent: 50, grace_minutes: 15}

assignments:
  - id: naive_bayes
    title: Naive Bayes
    tasks:
      - {id: total_probability, points: 10}
      - {id: posterior, points: 10}
      - {id: m_estimate, points: 10}
      - {id: fit, points: 30, target: NaiveBayes.fit, uses: [m_estimate]}
      - id: predict_proba
        points: 25
        target: NaiveBayes.predict_proba
        uses: [total_probability, posterior]
        needs: [fit]
      - {id: predict, points: 15, target: NaiveBayes.predict, uses: [predict_proba], needs: [fit]}

  - id: decision_tree
    title: Decision trees
    given: [Leaf, Split]
    tasks:
      - {id: entropy, points: 10}
      - {id: information_gain, points: 10, uses: [entropy]}
      - {id: candidate_splits, points: 12}
      - {id: best_split, points: 15, uses: [information_gain, candidate_splits]}
      - {id: fit, points: 23, target: DecisionTree.fit, uses: [best_split]}
      - {id: predict, points: 10, target: DecisionTree.predict, needs: [fit]}
      - {id: cross_validate, points: 12}
      - {id: choose_depth, points: 8, uses: [cross_validate]}

  - id: adaboost
    title: AdaBoost
    given: [Stump]
    tasks:
      - {id: weighted_error, points: 8}
      - {id: vote_weight, points: 7}
      - {id: reweight, points: 10}
      - {id: fit_stump, points: 20, uses: [weighted_error]}
      - {id: fit, points: 30, target: AdaBoost.fit, uses: [weighted_error, vote_weight, reweight, fit_stump]}
      - {id: predict, points: 13, target: AdaBoost.predict, needs: [fit]}
      - {id: margins, points: 12, target: AdaBoost.margins, uses: [predict], needs: [fit]}
