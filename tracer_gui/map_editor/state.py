"""What the map editor holds: the edits so far, the selection and the tool."""

from collections.abc import Callable
from enum import Enum

from tracer_core.model.errors import TracerError
from tracer_core.model.ground import Ground
from tracer_core.model.map_layout import picture_box, placed_points, road_lines
from tracer_core.model.network import Camera, Point, SiteMap
from tracer_core.model.picture import Floats
from tracer_core.site.editing import cameras, placing
from tracer_core.site.store import Site
from tracer_core.workflow.network import MapEdit
from tracer_gui.state.notifier import Notifier


class Tool(Enum):
    """Each has a caption and an icon."""

    SELECT = "Select", "cursor-default-outline"
    TWO_WAY = "Two-way link", "arrow-left-right"
    ONE_WAY = "One-way link", "arrow-right"
    SCALE = "Scale", "ruler"
    PICTURE = "Move picture", "image-move"


class Editor:
    """`points`, `roads` and `picture` are in the map's units, east and south."""

    def __init__(self, site: Site, camera: str) -> None:
        self.edit = MapEdit(site)
        self.changed: Notifier[()] = Notifier()
        self.rearranged: Notifier[()] = Notifier()  # so much that the view should start afresh
        self.tool = Tool.SELECT
        self.selected = camera
        self.link: tuple[str, str] | None = None
        self.message = self.problem = ""
        self.ground: Ground | None = None
        self.roads: tuple[Floats, ...] = ()
        self._roads_from: object = None
        self._measure()

    @property
    def map(self) -> SiteMap:
        return self.edit.map

    @property
    def camera(self) -> Camera:
        return self.cameras[self.selected]

    def name(self, camera: str) -> str:
        return self.cameras[camera].name

    def offers(self, tool: Tool) -> bool:
        has_picture, on_ground = self.picture is not None, self.ground is not None
        return {
            Tool.SCALE: has_picture or bool(self.map.plan.spots),
            Tool.PICTURE: has_picture and on_ground,
        }.get(tool, True)

    def do(self, words: str, change: Callable[[SiteMap], SiteMap], in_run: bool = False) -> bool:
        """Whether it was allowed. One undo takes back a whole run of the same edit."""
        try:
            (self.edit.amend if in_run else self.edit.apply)(words, change(self.map))
        except TracerError as error:
            self.refuse(str(error))
            return False
        self._edited(words)
        return True

    def refuse(self, problem: str) -> None:
        self.problem = problem
        self.changed.notify()

    def undo(self) -> None:
        words = self.edit.to_undo
        self.edit.undo()
        self._edited(f"Undone: {words}")

    def redo(self) -> None:
        self.edit.redo()
        self._edited(self.edit.to_undo)

    def select(self, camera: str, link: tuple[str, str] | None = None) -> None:
        self.selected, self.link, self.problem = camera, link, ""
        self.changed.notify()

    def use(self, tool: Tool) -> None:
        self.tool, self.link, self.problem = tool, None, ""
        self.changed.notify()

    def move(self, point: Point, in_run: bool = False) -> None:
        camera, verb = self.selected, "Moved" if self.selected in self.points else "Placed"
        self.do(
            f"{verb} {self.name(camera)}.",
            lambda site: placing.place_on_map(site, camera, point, self.ground),
            in_run,
        )

    def move_picture(self, point: Point, in_run: bool = False) -> None:
        """So that its middle lies there."""
        if self.ground:
            centre = self.ground.degrees(point[0], -point[1])
            self.do("Moved the picture.", lambda site: placing.move_picture(site, centre), in_run)

    def place_and_go_on(self, point: Point) -> None:
        self.move(point)
        if waiting := [camera for camera in self.cameras if camera not in self.points]:
            self.select(waiting[0])

    def take_off_map(self) -> None:
        words = f"Took {self.camera.name} off the map."
        self.do(words, lambda site: placing.place(site, self.selected, None))

    def delete(self) -> None:
        self.do(f"Deleted {self.camera.name}.", lambda site: cameras.delete(site, self.selected))

    def aim(self, heading_deg: float | None, in_run: bool = False) -> None:
        words = f"Aimed {self.camera.name}."
        self.do(words, lambda site: cameras.aim(site, self.selected, heading_deg), in_run)

    def add(self, name: str, point: Point | None) -> None:
        def added(site: SiteMap) -> SiteMap:
            site = cameras.add(site, name)
            new = site.cameras[-1].id
            return placing.place_on_map(site, new, point, self.ground) if point else site

        if self.do(f"Added {name}.", added):
            self.select(self.map.cameras[-1].id)

    def join(self, source: str, target: str, both_ways: bool) -> None:
        ways = "both ways" if both_ways else "one way"
        words = f"Linked {self.name(source)} to {self.name(target)}, {ways}."
        self.do(words, lambda site: cameras.link(site, source, target, both_ways))

    def part(self, first: str, second: str) -> None:
        words = f"Removed the link between {self.name(first)} and {self.name(second)}."
        self.do(words, lambda site: cameras.unlink(site, first, second, both_ways=True))

    def _edited(self, words: str) -> None:
        before = self.ground, self._roads_from, self._picture_size()
        self._measure()
        self.message, self.problem, self.link = words, "", None
        self.tool = self.tool if self.offers(self.tool) else Tool.SELECT
        if before != (self.ground, self._roads_from, self._picture_size()):
            self.rearranged.notify()
        self.changed.notify()

    def _picture_size(self) -> float | None:
        return self.map.plan.backdrop.width if self.map.plan.backdrop else None

    def _measure(self) -> None:
        """The ground stays put while there is one, so that moving a camera moves nothing else."""
        site = self.map
        ground = Ground.under(site)
        self.ground = ground and (self.ground or ground)
        self.cameras = {camera.id: camera for camera in site.cameras}
        self.links = {(link.source, link.target) for link in site.links}
        self.points = placed_points(site, self.ground)
        self.picture = picture_box(site, self.ground)
        if self._roads_from != (site.roads, self.ground):
            self._roads_from, self.roads = (site.roads, self.ground), road_lines(site, self.ground)
        if self.selected not in self.cameras:
            heirs = [
                h.camera for r in site.retired if r.camera.id == self.selected for h in r.heirs
            ]
            self.selected = next(c for c in (*heirs, *self.cameras) if c in self.cameras)
