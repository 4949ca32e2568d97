"""A Result in the formats of CI services. Students read these, so none shows a hidden check's evidence."""
