"""Tables and plots of fitted estimators. Only plotting needs matplotlib."""
