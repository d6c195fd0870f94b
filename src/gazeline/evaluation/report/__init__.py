"""One page of figures and tables from the predictions of one run or several."""
