/** Shop JOB ROUNDS: works, waits or allocates, in methods of known names. */
public class Shop {
	static volatile long kept;
	static volatile Object block;
	static final java.util.LinkedList<Integer> shelf = new java.util.LinkedList<>();

	static void price() {
		long sum = kept;
		for (int i = 0; i < 200000; i++) sum = sum * 31 + i % 7;
		kept = sum;
	}

	static void nap() throws InterruptedException {
		Thread.sleep(100);
	}

	static void stock() {
		block = new byte[1 << 20];
	}

	/** For each byte of input. It keeps so much alive that a small heap is collected all the time. */
	static void churn() throws java.io.IOException {
		System.in.read();
		while (shelf.size() < 2000000) shelf.add(shelf.size());
		for (int i = 0; i < 4000000; i++) shelf.add(shelf.remove() + 1);
		System.out.println("churned");
	}

	static void awaitInput() throws InterruptedException {
		Thread reader = new Thread(() -> new java.util.Scanner(System.in).hasNextLine());
		reader.start();
		reader.join();
		for (;;) nap();
	}

	static void lockBoth(Object first, Object second, java.util.concurrent.Phaser both) {
		synchronized (first) {
			both.arriveAndAwaitAdvance();
			synchronized (second) { kept++; }
		}
	}

	/** After a second of work. */
	static void deadlock() {
		for (long end = System.nanoTime() + 1000000000L; System.nanoTime() < end;) price();
		java.util.concurrent.Phaser both = new java.util.concurrent.Phaser(2);
		new Thread(() -> lockBoth(Shop.class, shelf, both), "clerk").start();
		System.err.println("stuck at " + System.currentTimeMillis() + " ms");
		lockBoth(shelf, Shop.class, both);
	}

	/** Waits a second for a peer, and then for ever for its answer, beside a thread that is busy in native code. */
	static void callPeer() throws Exception {
		java.net.ServerSocket door = new java.net.ServerSocket(0, 1, java.net.InetAddress.getLoopbackAddress());
		new Thread(Shop::pack, "packer").start();
		new Thread(() -> {
			try {
				Thread.sleep(1000);
				block = new java.net.Socket(door.getInetAddress(), door.getLocalPort());
			} catch (Exception fault) { throw new AssertionError(fault); }
		}, "peer").start();
		awaitAnswer(door.accept());
	}

	static void awaitAnswer(java.net.Socket peer) throws java.io.IOException {
		System.err.println("stuck at " + System.currentTimeMillis() + " ms");
		peer.getInputStream().read();
	}

	static void pack() {
		byte[] noise = new byte[1 << 20], packed = new byte[2 << 20];
		new java.util.Random().nextBytes(noise);
		for (java.util.zip.Deflater packer = new java.util.zip.Deflater();; packer.deflate(packed)) packer.setInput(noise);
	}

	static void stall(java.util.concurrent.CountDownLatch latch) {
		try {
			latch.await();
		} catch (InterruptedException fault) { throw new AssertionError(fault); }
	}

	static void idle() {
		stall(new java.util.concurrent.CountDownLatch(1));
	}

	static class Ledger {
		static { idle(); }
		static void open() {}
	}

	/** Two threads stall until a byte of input. Of two others, one is stuck on the class that the other initializes. */
	static void release() throws Exception {
		java.util.concurrent.CountDownLatch latch = new java.util.concurrent.CountDownLatch(1);
		new Thread(() -> stall(latch), "leaver").start();
		new Thread(() -> { stall(latch); idle(); }, "stayer").start();
		for (int i = 0; i < 2; i++) new Thread(() -> Ledger.open(), "opener").start();
		System.in.read();
		latch.countDown();
		idle();
	}

	/** A tenth of its CPU time in a method, and the rest in an intrinsic, by brief turns. */
	static void digest() throws Exception {
		java.lang.management.ThreadMXBean clock = java.lang.management.ManagementFactory.getThreadMXBean();
		java.security.MessageDigest sha = java.security.MessageDigest.getInstance("SHA-256");
		byte[] bytes = new byte[1 << 18];
		for (long priced = 0, start = clock.getCurrentThreadCpuTime(), now; (now = clock.getCurrentThreadCpuTime()) < start + 3000000000L;) {
			if (10 * priced > now - start) {
				sha.update(bytes);
			} else {
				price();
				priced += clock.getCurrentThreadCpuTime() - now;
			}
		}
	}

	/** By reflection, so that this file still compiles for Java 8. */
	static void virtually(Runnable task) throws Exception {
		((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, task)).join();
	}

	static void checkout(String job) throws Exception {
		if (job.equals("work")) price();
		else if (job.equals("wait")) nap();
		else if (job.equals("hang")) Thread.sleep(Long.MAX_VALUE);
		else if (job.equals("await-input")) awaitInput();
		else if (job.equals("deadlock")) deadlock();
		else if (job.equals("release")) release();
		else if (job.equals("digest")) digest();
		else if (job.equals("call-peer")) callPeer();
		else if (job.equals("work-virtually")) virtually(() -> { for (;;) price(); });
		else if (job.equals("park-virtually")) virtually(() -> java.util.concurrent.locks.LockSupport.parkNanos(Long.MAX_VALUE));
		else if (job.equals("churn")) churn();
		else stock();
	}

	public static void main(String[] arguments) throws Exception {
		System.out.println("open");
		System.err.println("pid " + new java.io.File("/proc/self").getCanonicalFile().getName() + " runs");
		for (long left = Long.parseLong(arguments[1]); left > 0; left--) checkout(arguments[0]);
	}
}
