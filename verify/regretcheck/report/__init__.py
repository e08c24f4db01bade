"""Results as figures and pages. It knows no paper."""
