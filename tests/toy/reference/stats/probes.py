def centre(student, values):
    model = student.Centre()
    model.fit(values)
    return {"centre_": model.centre_}


def shifted(student, values):
    model = student.Centre()
    model.fit(values)
    return {"shifted": model.shift(values), "centre_": model.centre_}


def total_both_ways(student, values):
    return student.total(values), student.total(values[::-1])
