"""The pages of the spam filter and text generator lab, and the experiments behind them."""
