"""What the paper reports for each experiment, to print above our own tables."""

FINDINGS = {
    "end-to-end": (
        "`tracer` is 3.9 times faster than `spatula` and 4.7 times faster than `graph`: 1.7 times "
        "on the towns, and 7.8 times on Porto and Beijing. Its towns have 3.5 and 3.2 links a "
        "camera and trips of 6.6 and 8.2 cameras; Porto and Beijing have 7.1, and 13.0 and 9.9."
    ),
    "skew": (
        "`naive` is slowest and `pp` little better; `graph` beats `spatula`. `tracer` is level "
        "with `graph` at low skew, and within 2.5 times of `oracle` at the highest."
    ),
    "predictors": (
        "local frequency is right less than half of the time. The n-gram is 8% more accurate, and "
        "the LSTM 25%."
    ),
    "size": (
        "with more cameras in the same area, the LSTM and local frequency both grow more accurate "
        "and the gap between them widens. A random guess stays level."
    ),
    "costs": (
        "re-identification costs most, then detection. Predicting cameras and frames takes 100 ms "
        "a query, and training on 25,000 trips under 5 minutes."
    ),
}
