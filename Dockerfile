# Confined grading for instructors on macOS and Windows; see docs/security.md.
FROM python:3.12-slim
COPY pyproject.toml README.md assignments.yaml /source/
COPY grader /source/grader
COPY reference /source/reference
RUN pip install --no-cache-dir /source && rm -r /source
WORKDIR /course
ENTRYPOINT ["grader"]
