import fc from 'fast-check';

// Property tests repeat exactly. Set REINS_TEST_SEED to explore other cases.
fc.configureGlobal({ seed: Number(process.env.REINS_TEST_SEED ?? 20270102) });
