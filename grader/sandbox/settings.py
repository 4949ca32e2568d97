"""The former home of `Settings`."""

from grader.sandbox.launcher import Settings as Settings
