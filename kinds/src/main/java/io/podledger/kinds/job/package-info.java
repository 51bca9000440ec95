/** Jobs and CronJobs. */
@NullMarked
package io.podledger.kinds.job;

import org.jspecify.annotations.NullMarked;
