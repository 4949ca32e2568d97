# Any command of the grader, confined, on macOS and Windows; see docs/security.md.
ARG BASE=python:3.12-slim
FROM ${BASE}
COPY pyproject.toml README.md assignments.yaml /source/
COPY grader /source/grader
COPY reference /source/reference
ENV PATH=/opt/python/bin:$PATH
RUN python -m venv /opt/python && pip install --no-cache-dir /source && rm -r /source
WORKDIR /course
ENTRYPOINT ["grader"]
