/** Jobs and CronJobs. */
@NullMarked
package io.podledger.model.internal.kind.job;

import org.jspecify.annotations.NullMarked;
