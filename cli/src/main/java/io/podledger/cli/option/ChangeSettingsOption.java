package io.podledger.cli.option;

import picocli.CommandLine.Option;

public final class ChangeSettingsOption {
    @Option(
            names = "--change-settings",
            description =
                    "Let this process's options take the place of the installation's, where they would be refused.")
    public boolean given;
}
