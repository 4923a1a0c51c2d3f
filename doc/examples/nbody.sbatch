#!/bin/bash
#SBATCH --job-name=nbody
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --gpus-per-node=1
#SBATCH --time=00:10:00

# Load the modules that Laneway was built with here, and put its bin folder on PATH.

# One client on each node, and the server beside the first. Not under srun: laneway-run starts the ranks.
run=nbody-$SLURM_JOB_ID
laneway-run --trace "$run" -- laneway-nbody --bodies "${BODIES:-1048576}" --steps 10 &&
    laneway-trace report "$run"
