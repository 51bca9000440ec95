/** What a chart has beside its workloads, and how it is installed. */
@NullMarked
package io.podledger.kinds.chart;

import org.jspecify.annotations.NullMarked;
