package io.podledger.model.output;

import io.podledger.model.Stored;
import io.podledger.model.amount.Amount;

/** What VPA would recommend for one container, with its default settings. Only controlled resources are in it. */
@Stored("target lowerBound upperBound uncappedTarget")
public record Estimate(Amount target, Amount lowerBound, Amount upperBound, Amount uncappedTarget) {}
