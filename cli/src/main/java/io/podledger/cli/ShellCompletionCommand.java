package io.podledger.cli;

import io.podledger.cli.option.Console;
import io.podledger.cli.option.Exit;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
        name = "shell-completion",
        description = "Print a script that completes commands and options in bash and zsh.",
        footer = {"Example, for ~/.bashrc or ~/.zshrc:", "  source <(podledger shell-completion)"})
final class ShellCompletionCommand implements Callable<Integer> {
    private final Console console;

    ShellCompletionCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        console.out().print(picocli.AutoComplete.bash("podledger", Podledger.commandLine(console)));
        return Exit.OK;
    }
}
