package io.podledger.e2e.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A TCP relay on loopback that can fail as networks do. */
public final class Wire implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final Set<Socket> silenced = ConcurrentHashMap.newKeySet();
    private final int target;
    private volatile boolean cut;

    public Wire(int target) throws IOException {
        this.target = target;
        threads.execute(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** The connections that are open stay open, and carry nothing more. New ones work. */
    public void silence() {
        silenced.addAll(sockets);
    }

    /** Closes every connection, and each new one until {@link #mend}. */
    public void cut() {
        cut = true;
        sockets.forEach(this::drop);
    }

    public void mend() {
        cut = false;
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                Socket near = listener.accept();
                sockets.add(near);
                threads.execute(() -> connect(near));
            } catch (IOException e) {
                return;
            }
        }
    }

    private void connect(Socket near) {
        try {
            if (cut) {
                drop(near);
                return;
            }
            var far = new Socket(InetAddress.getLoopbackAddress(), target);
            threads.execute(() -> relay(near, far, near));
            relay(far, near, near);
        } catch (IOException e) {
            drop(near);
        }
    }

    private void relay(Socket from, Socket to, Socket near) {
        try {
            byte[] buffer = new byte[65_536];
            for (int read = from.getInputStream().read(buffer);
                    read >= 0;
                    read = from.getInputStream().read(buffer)) {
                if (!silenced.contains(near)) {
                    to.getOutputStream().write(buffer, 0, read);
                }
            }
        } catch (IOException e) {
            drop(from);
        }
        if (!silenced.contains(near)) {
            drop(to);
        }
    }

    private void drop(Socket socket) {
        sockets.remove(socket);
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        cut();
        threads.shutdownNow();
    }
}
