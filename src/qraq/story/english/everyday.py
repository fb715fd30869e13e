"""What is known of names and nouns. Any word can be one; these lists only tell a stray word from one."""

from qraq.story.english.lexicon import listed
from qraq.story.vocabulary import WORDS, WordClass

# A place may end in any word, but after one of these a further word must be one of them too.
PLACES = listed(
    """room hall hallway kitchen kitchenette garden patio basement attic study garage bedroom cellar porch
    library bathroom office lounge den loft lobby foyer corridor passage passageway landing stairs staircase
    stairway stairwell steps closet cupboard wardrobe pantry larder scullery laundry toilet restroom washroom
    lavatory loo shower sauna nursery playroom ballroom classroom boardroom storeroom stockroom showroom
    cloakroom sunroom mudroom workroom staffroom darkroom greenhouse conservatory parlour parlor salon studio
    workshop gallery balcony terrace veranda verandah deck roof rooftop yard backyard courtyard driveway drive
    lawn orchard shed barn stable stables coop kennel paddock pasture meadow field fields farm vineyard house
    home flat apartment cottage cabin hut lodge villa mansion manor castle palace tower turret dungeon keep
    fort chamber chambers vault crypt tomb temple church chapel cathedral mosque synagogue shrine abbey
    monastery school college university campus academy kindergarten gym gymnasium pool court pitch track rink
    stadium arena playground park zoo aquarium museum theatre theater cinema auditorium stage backstage club
    bar pub tavern inn hotel motel hostel cafe café cafeteria canteen restaurant diner bistro bakery butcher's
    shop shops store market supermarket mall arcade pharmacy chemist bookshop bookstore bank hospital clinic
    surgery ward lab laboratory observatory factory mill plant warehouse depot hangar dock docks harbour
    harbor port pier wharf marina quay airport terminal station platform stop gate gates entrance exit door
    doorway reception street road lane alley avenue square plaza bridge tunnel path trail pavement sidewalk
    crossing corner town city village country countryside suburb downtown forest wood woods jungle grove
    clearing hill hills mountain mountains valley cave cavern canyon cliff desert island beach shore coast bay
    lake pond river stream creek sea ocean swamp marsh well fountain waterfall camp campsite tent caravan
    treehouse lighthouse boathouse farmhouse clubhouse outhouse gazebo pavilion maze labyrinth cemetery
    graveyard prison jail cell dorm dormitory barracks base headquarters bunker shelter wing annex annexe
    extension floor level suite quarters area zone space site spot place centre center building block complex
    lot ground grounds section department unit booth cubicle stall stand kiosk nook alcove atrium vestibule
    mezzanine archive archives stacks armoury armory galley cockpit hold lift elevator car van bus train boat
    ship plane truck work class spa range course patch plot bed pit pen run escape exchange quarry mine forge
    smithy dairy brewery embassy courthouse fair circus party front side top end point hub lair nest retreat
    ranch reserve quad cloister cloisters refectory infirmary airlock wall moat edge
    mouth bow stern peak summit ridge slope border fence aisle ramp runway curb kerb canal lagoon oasis"""
)
# These need no "the": "Ada goes to school".
BARE_PLACES = PLACES - listed(
    """study shop park train camp lounge store farm plant hold run escape exchange keep stop stand drive bed
    place spot point front side top end well mine level course range plot patch pen retreat reserve fair party
    shower exit track space section block base stall steps home"""
)
FURNITURE = listed(
    """table desk floor ground counter countertop worktop shelf bookshelf bed sofa couch chair armchair bench
    stool rug carpet mat grass windowsill mantelpiece dresser nightstand sideboard"""
)
# What is in one of these goes where its owner goes.
POCKETS = listed("pocket pockets hand hands arms bag backpack rucksack handbag purse")
# "Ada goes down the stairs to the cellar" only says which way.
PATHS = listed("stairs steps staircase ladder hall hallway corridor passage street road path lane bridge")
NOT_PLACES = listed(
    """way phone mood hurry rush loss moment minute meantime past future dark wrong right left lead clear know
    move go run rest start beginning end middle process act habit"""
)
# "Ada takes the stairs to the attic" only says how she goes.
TRANSPORT = listed("stairs lift elevator escalator bus train tram subway metro tube taxi cab ferry shortcut")
# To leave one of these is to drop it, even if no other sentence shows that it is an object.
THINGS = frozenset(WORDS[WordClass.OBJECT]) | listed(
    """keys books ball football milk bag phone wallet umbrella coat pen pencil bottle box kite toy parcel
    laptop hammer note"""
)
NOT_THINGS = listed("nap seat break walk look shower bath rest turn step breath hint idea chance time place")

WOMEN = listed(
    """ada alice amelia amy ana anita ann anna anne anne-marie aisha ava barbara bella beth betty carla carol
    caroline catherine charlotte chloe claire clara cleo cora daisy diana dolly dora eleanor elena eliza
    elizabeth ella ellen ellie emily emma erin eva eve fatima fay fiona freya gina grace greta gwen hana
    hannah heidi helen holly ida ines irene iris isabel isabella isla ivy jane janet jen jennifer jenny jess
    jessica jill joan josie judy julia julie karen kate katie kelly laura lauren leah lena lila lilly lily
    linda lisa liz lola lucia lucy maggie margaret maria marie martha mary maya meg megan mei mia milly mina
    molly monica nadia nancy naomi natalie nia nina nora olga olivia paula penny pia polly priya rachel
    rebecca rita rosa rose rosie ruby ruth sally sandra sara sarah sofia sophia sophie stella sue susan tara
    tess tilly tina uma vera victoria violet wendy yara zara zoe zoë mrs ms miss lady aunt auntie mom mum
    mother grandma granny grandmother sister daughter wife girl woman queen princess"""
)
MEN = listed(
    """aaron adam ahmed alan albert ali amir andrew andy anthony arjun arthur ben benjamin bill billy bob
    bobby brian bruno carl carlos charles dan daniel dave david dennis dev diego ed eddie edward eli eric
    ethan felix finn frank fred gary george greg gus hans harry henry hugo ian isaac ivan ivo jack jacob jake
    james jason jeff jerry jim jimmy joe john johnny jon jose joseph josh juan kevin kofi larry leo liam louis
    lucas luis luke marco marcus mark martin matt matthew michael miguel mike milo mohammed nathan ned neil
    nick noah oliver omar oscar otto owen pablo patrick paul pedro pete peter phil raj ravi richard rick rob
    robert ron ryan scott sean simon stan steve steven ted theo thomas tim timmy toby tom tommy tony victor
    wally walter william yusuf zack mr sir lord uncle dad father grandpa grandad grandfather brother son
    husband boy man king prince"""
)
# Words of the grammar that can be nouns, part of a name, or a name.
ALSO_NOUNS = listed(
    """name place places room rooms location locations seats spots way steps leaves drops darts stores stands
    skates pads bolts saw hold will can positions outdoors ducks bikes sets picks sails switches pockets
    remains lifts exits notices slips lands"""
)
IN_NAMES = listed("new old little north south east west van von de da di del der den du la le al el bin ibn")
ALSO_NAMES = listed("i me you will may can an a drew lay april june august")
NAMES = WOMEN | MEN | ALSO_NAMES | {name.lower() for name in WORDS[WordClass.PERSON]} | {"i", "me", "you"}
LOWER_TITLES = listed("miss sir lady lord aunt auntie uncle doctor professor captain grandma grandpa")

PEOPLE = listed(
    """boy girl man woman lady gentleman child kid teenager mother father mom mum dad sister brother son
    daughter wife husband aunt uncle cousin grandma grandpa grandmother grandfather friend neighbour neighbor
    guest visitor teacher student pupil professor principal librarian doctor nurse patient dentist vet chef
    cook baker waiter waitress butler maid gardener farmer cleaner janitor caretaker plumber mechanic builder
    driver pilot captain sailor soldier guard officer policeman policewoman detective inspector thief burglar
    spy manager boss secretary receptionist assistant clerk customer cashier shopkeeper postman mailman
    courier scientist engineer artist coach king queen prince princess knight wizard witch pirate hunter owner
    host tourist"""
)
CROWDS = listed("children men women people twins family") | {f"{person}s" for person in PEOPLE}
# "The boy" and "her sister" may be someone whom the story has named.
DESCRIPTIONS = listed(
    """boy girl man woman lady gentleman child kid teenager friend mother father mom mum dad sister brother
    son daughter wife husband aunt uncle cousin grandma grandpa grandmother grandfather"""
)
# These may act, but "someone" may or may not mean them.
CREATURES = CROWDS | listed(
    """cat dog puppy kitten mouse rabbit bunny bird parrot horse pony cow pig goat sheep hen chicken duck fox
    wolf bear lion tiger monkey elephant frog squirrel hamster turtle dragon robot ghost baby toddler"""
)

# Nouns that hold a word of the grammar, and so must be known whole.
COMPOUNDS = """bed and breakfast|lost and found|salt and pepper|fish and chips?|bow and arrow|bread and butter
    |mortar and pestle|pestle and mortar|research and development|arts and crafts|black and white|wishing well
    |still (?:room|life)|(?:walk|drive|check|built) in|check out|drop off|pick up|make up|lean to|to do
    |jack in a box|(?:message|ship) in a bottle|room with a view|no (?:entry|parking|smoking)"""

# Most words in -ly, -wise or -wards are adverbs, which may cast doubt. These are not.
NOT_ADVERBS = listed(
    """family assembly supply belly jelly lily holly dolly lolly brolly trolly gully rally ally tally bully
    butterfly dragonfly firefly monopoly anomaly doily reply italy sicily wards awards rewards filly folly
    mayfly gadfly horsefly housefly"""
)

# These may come before a noun, but never end one or be a name.
MODIFIERS = listed(
    """first last second late early fast hard far near nearby past next-door north south east west high low
    long deep close upper lower inner outer back inside outside upstairs downstairs indoor outdoor overhead
    underground right straight round over down up morning afternoon evening night noon midnight day days time
    times hour hours minute minutes moment moments seconds week weeks weekend month months year years monday
    tuesday wednesday thursday friday saturday sunday january february march april may june july august
    september october november december overnight barefoot lovely ugly lonely chilly friendly smelly woolly
    holy silly curly jolly daily weekly monthly ghostly deadly elderly stately lively prickly sparkly wobbly
    oily hungry thirsty tired sleepy happy sad angry scared afraid bored excited upset sick ill drunk busy
    ready quick slow quiet silent naked wet cold empty empty-handed dead alive missing unseen unnoticed lost
    hidden gone little half double solo fine true false wrong different previous standing sitting waiting
    hiding playing working sleeping reading cooking eating holding lying former latter usual certain unknown
    new old beastly bubbly costly cuddly earthly frilly ghastly gnarly grisly grizzly heavenly hilly homely
    lowly nightly northerly southerly easterly westerly pearly pebbly quarterly scaly scholarly shapely sickly
    unruly yearly wiggly wrinkly"""
)
# Of those, the ones that a reader could take for a stray adverb in a room's name,
STRAYS = listed("late early fast straight overnight daily nightly weekly monthly yearly barefoot")
# and those that are in doubt only if the story has the room without them, unlike "the first floor".
TIMELY = STRAYS | listed("first last second hard well near nearby quick slow")

# These are no part of any name or noun.
NEVER_NOUNS = listed(
    """aboard about above abroad according adrift afar afield afoot afresh after against aground ahead alas
    albeit alike aloft alone alongside aloud although altogether amid amidst among amongst anew anon anyhow
    anymore anytime anyway anyways apart ashore aside astray atop awake awhile awry backward backwards be
    because being below beneath beside besides between beyond despite doubtless downhill downward downwards
    during eastward enough erstwhile etc even evenly ever evermore everywhere farther few forever forth
    forthwith forward forwards further furthermore halfway headfirst headlong hence henceforth here hereafter
    hereby hither hitherto homeward how indeed indoors inward inwards lest like many me meantime midway minus
    moreover nay nevertheless nonetheless northward notwithstanding nowadays oft oh once oneself only onward
    onwards opposite otherwise outright outward overall overboard overseas per plus please posthaste pronto
    quite regardless seldom several sideways someday somehow someplace sometime somewhat sooner southward
    straightaway such than thence thereby therefore thereupon thither though thrice throughout thus
    twice under underneath unlike unto uphill upon upward upwards versus very via westward whence whenever
    whereupon wherever whilst why within yes yet yonder asap mayhap unawares likewise clockwise say let's more
    most much less least okay ok sure alright yesterday tonight aback abreast afloat amok apace apiece askew
    astride downright ergo fro herein heretofore herewith incognito oftentimes perforce thereabouts therein
    whereby wherefore wherein whither underfoot gratis yep"""
)

# After a room, these may say where and not which.
ADVERBIAL = listed("home well downtown backstage uptown")
# These are rooms by themselves.
SIDES = listed("north south east west back inside outside upstairs downstairs underground")
NUMBERS = listed("one two three four five six seven eight nine ten")
