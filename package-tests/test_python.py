"""The wheel, as a Python program uses it."""

from installed import HERE, InFolder, example, python


class Wheel(InFolder):
    def test_a_script_does_all_that_the_command_does(self):
        self.write_inputs()
        self.write("user.py", (HERE / "user.py").read_text())
        self.run_here(python(), "user.py", timeout=600)

    def test_the_example_of_the_manual_runs(self):
        self.assertRegex(self.run_here(python(), "-c", example("python")), rb"^\d+ bytes\n$")

    def test_it_has_its_types_and_notices(self):
        [package] = python().parent.parent.glob("lib/*/site-packages/dxil_opt")
        for name in ["py.typed", "licences/llvm-22-dev"]:
            self.assertTrue((package / name).is_file(), name)
