/** The commands up, serve, ingest and writeback, and their wiring. */
@NullMarked
package io.podledger.cli.service;

import org.jspecify.annotations.NullMarked;
