exports_files(glob(["*.png"]))
