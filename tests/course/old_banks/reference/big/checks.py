from grader.authoring import Task

power = Task("power")
power.check("large", "It is exact.", [{"n": 100}])
