/** Shop JOB ROUNDS: works, waits or allocates, in methods of known names. */
public class Shop {
	static volatile long kept;
	static volatile Object block;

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

	/** By reflection, so that this file still compiles for Java 8. */
	static void parkVirtually() throws Exception {
		Runnable park = () -> java.util.concurrent.locks.LockSupport.parkNanos(60_000_000_000L);
		((Thread) Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, park)).join();
	}

	static void checkout(String job) throws Exception {
		if (job.equals("work")) price();
		else if (job.equals("wait")) nap();
		else if (job.equals("hang")) Thread.sleep(Long.MAX_VALUE);
		else if (job.equals("virtual")) parkVirtually();
		else stock();
	}

	public static void main(String[] arguments) throws Exception {
		System.out.println("open");
		System.err.println("pid " + new java.io.File("/proc/self").getCanonicalFile().getName() + " runs");
		for (long left = Long.parseLong(arguments[1]); left > 0; left--) checkout(arguments[0]);
	}
}
